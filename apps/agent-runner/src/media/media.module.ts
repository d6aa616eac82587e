import { Module } from '@nestjs/common';
import { LimitsModule } from '../limits/limits.module.js';
import { ModelsModule } from '../models/models.module.js';
import { AttachmentReader } from './attachment-reader.js';
import { Downloads } from './downloads.js';
import { LinkReader } from './link-reader.js';
import { MediaTranscriber } from './media-transcriber.js';
import { Understanding } from './understanding.js';
import { WebFiles } from './web-files.js';

/** Turns attachments and links into what a model can read. */
@Module({
  imports: [LimitsModule, ModelsModule],
  providers: [AttachmentReader, Downloads, LinkReader, MediaTranscriber, Understanding, WebFiles],
  exports: [Understanding, WebFiles],
})
export class MediaModule {}
