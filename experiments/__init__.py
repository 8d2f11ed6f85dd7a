"""Shows what the data does to a model: training, generation, metrics and ratings."""
