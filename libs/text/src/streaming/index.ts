// Also published as `@turnlane/text/streaming`, for a process that has no use for the Markdown parser.
export type { Block, BlockBounds } from './block.js';
export { BlockChunker } from './block-chunker.js';
export { BlockCoalescer } from './block-coalescer.js';
export { fenceAfter } from './fences.js';
export { filterAsStreamed, filterReply, ReplyFilter, type FilteredReply } from './reply-filter.js';
export type { FilteredText, ReplyTarget } from './tag-filter.js';
