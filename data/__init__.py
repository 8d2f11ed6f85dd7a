"""The sample corpus, the recipes and the id lists of published splits."""
