// The messages of a channel or of one thread. Pages and live events race, so the copy with the later seq wins.

const PAGE = 50;

export class Timeline {
  #messages = new Map();
  #oldestSeq = Infinity;
  loaded = false;
  hasOlder = false;

  constructor(channelId, threadRootId) {
    this.channelId = channelId;
    this.threadRootId = threadRootId;
  }

  async loadOlder(api) {
    const { channelId, threadRootId } = this;
    const beforeSeq = this.hasOlder ? this.#oldestSeq : 0;
    const { messages = [], hasMore = false } = await api.read('ListMessages', { channelId, threadRootId, beforeSeq, limit: PAGE });
    messages.forEach((message) => this.offer(message));
    this.#oldestSeq = hasMore ? Number(messages.at(-1).createdSeq) : 0;
    this.hasOlder = hasMore;
    this.loaded = true;
  }

  offer(message) {
    if (message.channelId !== this.channelId || message.threadRootId !== this.threadRootId) return;
    const known = this.#messages.get(message.id);
    if (!known || Number(known.seq) <= Number(message.seq)) this.#messages.set(message.id, message);
  }

  find(id) {
    return this.#messages.get(id);
  }

  /** Oldest first. An update to a message beyond the loaded pages is kept, but not shown. */
  get messages() {
    return [...this.#messages.values()]
      .filter((message) => Number(message.createdSeq) >= this.#oldestSeq && (!message.deleted || message.replyCount))
      .sort((a, b) => a.createdSeq - b.createdSeq);
  }
}
