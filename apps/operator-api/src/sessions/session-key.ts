import { Param } from '@nestjs/common';
import { sessionKeySchema } from '@turnlane/contracts/operator';
import { parsed } from '../http/parsed.js';

export const SessionKey = (): ParameterDecorator => Param('key', parsed(sessionKeySchema));
