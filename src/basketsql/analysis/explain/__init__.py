"""What a run did: a level's candidates, why an itemset is missing, and the statements as they ran."""
