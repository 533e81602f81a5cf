-- What else decides a report, beside the checks. The first worker that finds it null sets it.
ALTER TABLE agentready.run ADD COLUMN options text[];
