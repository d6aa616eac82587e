import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import type { ToolResult } from '@turnlane/agent';

export function resultOf({ content, structuredContent, isError }: CallToolResult): ToolResult {
  const isStructured = structuredContent !== undefined;
  return {
    // Some servers answer with structured content alone.
    content: content.length === 0 && isStructured ? JSON.stringify(structuredContent) : content.map(textOf).join('\n'),
    details: isStructured ? { structuredContent } : undefined,
    isError,
  };
}

function textOf(block: ContentBlock): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'resource_link':
      return `[Link: ${block.name}, ${block.uri}]`;
    case 'resource':
      return 'text' in block.resource ? block.resource.text : `[A file that you cannot open: ${block.resource.uri}]`;
    case 'image':
    case 'audio':
      return `[A file that you cannot open: ${block.mimeType}]`;
  }
}
