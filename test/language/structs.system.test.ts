import { testOutcomes } from './outcomes.js';

testOutcomes('structs.yaml');
