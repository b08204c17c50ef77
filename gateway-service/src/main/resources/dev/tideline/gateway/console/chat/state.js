// One member's view of the tenant: a GetState snapshot with the later events folded in. It does no I/O.

const TYPING_MS = 5000;

const byKey = (objects = [], key = 'id') => new Map(objects.map((object) => [object[key], object]));

export class MemberState {
  #typing = new Map();

  /** Proto3 JSON writes 64-bit numbers as strings, and leaves out zeroes and empty lists. */
  reset(snapshot) {
    this.seq = Number(snapshot.seq ?? 0);
    this.epoch = snapshot.epoch;
    this.myId = snapshot.me?.id;
    this.optIn = snapshot.channelMode === 'CHANNEL_MODE_OPT_IN';
    this.channels = byKey(snapshot.channels);
    this.members = byKey(snapshot.members);
    this.roles = byKey(snapshot.roles);
    this.readStates = byKey(snapshot.readStates, 'channelId');
    this.resetPresences(snapshot.presences);
  }

  resetPresences(presences) {
    this.presences = byKey(presences, 'memberId');
  }

  /** False for a saved event that the snapshot already holds. */
  apply(event) {
    const seq = Number(event.seq ?? 0);
    if (seq && seq <= this.seq) return false;
    this.seq = Math.max(this.seq, seq, Number(event.resumeSeq ?? 0));
    const channel = event.channelCreated ?? event.channelUpdated;
    const member = event.memberJoined ?? event.memberUpdated;
    if (event.messageCreated) this.#count(event.messageCreated, 1);
    if (event.messageCreated) this.#typing.get(event.messageCreated.channelId)?.delete(event.messageCreated.authorId);
    if (event.messageDeleted) this.#count(event.messageDeleted, -1);
    if (event.readState) this.readStates.set(event.readState.channelId, event.readState);
    if (channel) this.channels.set(channel.id, channel);
    if (event.channelCreated) this.readStates.set(channel.id, { lastReadSeq: seq });
    if (event.channelDeleted) this.channels.delete(event.channelDeleted);
    if (event.channelDeleted) this.readStates.delete(event.channelDeleted);
    if (member) this.members.set(member.id, member);
    if (event.memberLeft) this.members.delete(event.memberLeft);
    if (event.roleUpdated) this.roles.set(event.roleUpdated.id, event.roleUpdated);
    if (event.roleDeleted) this.roles.delete(event.roleDeleted);
    if (event.channelModeChanged) this.optIn = event.channelModeChanged === 'CHANNEL_MODE_OPT_IN';
    if (event.presence) this.presences.set(event.presence.memberId, event.presence);
    if (event.typing) this.#noteTyping(event.typing);
    return true;
  }

  readState(channelId) {
    const { lastReadSeq = 0, unreadCount = 0, mentionCount = 0 } = this.readStates.get(channelId) ?? {};
    return { lastReadSeq: Number(lastReadSeq), unreadCount, mentionCount };
  }

  memberName(id) {
    return this.members.get(id)?.displayName ?? id;
  }

  others(channel) {
    return (channel.memberIds ?? []).filter((id) => id !== this.myId);
  }

  channelName(channel) {
    return channel.dm ? this.others(channel).map((id) => this.memberName(id)).join(', ') || 'Only you' : channel.name;
  }

  /** `online`, `away` or `offline`. */
  presence(id) {
    return this.presences.get(id)?.status.replace('PRESENCE_STATUS_', '').toLowerCase() ?? 'offline';
  }

  get moderates() {
    return Boolean(this.members.get(this.myId)?.permission);
  }

  typists(channelId) {
    return [...(this.#typing.get(channelId) ?? [])].filter(([, until]) => until > Date.now()).map(([id]) => id);
  }

  #noteTyping({ channelId, memberId }) {
    if (memberId === this.myId) return;
    this.#typing.set(channelId, (this.#typing.get(channelId) ?? new Map()).set(memberId, Date.now() + TYPING_MS));
  }

  #count(message, step) {
    const channel = this.channels.get(message.channelId);
    const read = this.readState(message.channelId);
    if (!channel || message.authorId === this.myId || Number(message.createdSeq) <= read.lastReadSeq) return;
    if (!message.threadRootId) read.unreadCount += step;
    if (channel.dm || message.mentionIds?.includes(this.myId)) read.mentionCount += step;
    this.readStates.set(channel.id, read);
  }
}
