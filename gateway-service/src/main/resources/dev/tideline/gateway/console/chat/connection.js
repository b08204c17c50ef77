// Keeps a MemberState current through drops and resyncs.

import { stayConnected } from '../app/reconnect.js';
import { subscribe } from './subscribe.js';

/** `onSnapshot` follows each replacement of the state, and `onEvent` each event that was folded into it. */
export function keepCurrent(api, state, { showStatus, onSnapshot, onEvent }) {
  async function snapshot() {
    const taken = await api.read('GetState');
    if (taken.membersPageToken) taken.members.push(...(await api.readAll('ListMembers', 'members', taken.membersPageToken)));
    state.reset(taken);
    onSnapshot();
  }

  return stayConnected(api.signal, showStatus, async (connected) => {
    if (!state.epoch) await snapshot();
    for await (const event of subscribe(api, { afterSeq: state.seq, epoch: state.epoch })) {
      // Presence is not replayed, so what changed before this stream opened has to be read.
      if (event.caughtUp) state.resetPresences((await api.read('GetState')).presences);
      if (event.caughtUp) connected();
      if (event.resync) await snapshot();
      else if (state.apply(event)) onEvent(event);
    }
  });
}
