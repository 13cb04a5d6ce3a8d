import { testOutcomes } from './outcomes.js';

testOutcomes('steps.yaml');
