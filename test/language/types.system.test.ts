import { testOutcomes } from './outcomes.js';

testOutcomes('types.yaml');
