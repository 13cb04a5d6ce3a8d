import { testVerdicts } from './verdicts.js';

testVerdicts('structs.yaml');
