import { ModelBreakers } from './breakers.js';
import { ModelClients } from './clients.js';
import { ModelWaits } from './model-waits.js';
import { Models } from './models.js';

export const MODEL_PROVIDERS = [ModelBreakers, ModelClients, Models, ModelWaits];
