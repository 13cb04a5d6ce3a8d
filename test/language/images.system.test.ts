import { testOutcomes } from './outcomes.js';

testOutcomes('images.yaml');
