"""Models with random weights that read single characters, and a build to train them on."""

import string
from pathlib import Path

import torch
import transformers
from helpers import record
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, models, processors

import tabletruth

CHARACTERS = string.ascii_letters + string.digits + ".,:-()[]/|"
QUICK = {"epochs": 1, "batch_size": 16, "max_target_tokens": 24, "device": "cpu"}


def saved(folder, tokenizer, model_class, config):
    torch.manual_seed(0)
    model_class(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(Path(folder).resolve())


def t5(folder, tokenizer=None, **config):
    """Like the real one, its own vocabulary has no `<`."""
    pieces = [(piece, -2.0) for piece in ["<pad>", "</s>", "<unk>", "▁", *CHARACTERS]]
    tokenizer = tokenizer or transformers.T5Tokenizer(vocab=pieces, extra_ids=0)
    sizes = {"vocab_size": len(tokenizer), "d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2}
    config = transformers.T5Config(**sizes | config, decoder_start_token_id=0)
    return saved(folder, tokenizer, transformers.T5ForConditionalGeneration, config)


def flan_t5(folder):
    """It has output weights of its own."""
    file = Path(t5(folder, tie_word_embeddings=False), "model.safetensors")
    weights = load_file(file)
    save_file(weights | {"lm_head.weight": torch.randn_like(weights["shared.weight"])}, file, {"format": "pt"})
    return str(file.parent)


def _tokenizer(template=None):
    vocabulary = {piece: index for index, piece in enumerate(["<pad>", "<s>", "</s>", " ", *CHARACTERS])}
    backend = Tokenizer(models.BPE(vocabulary, []))
    if template:
        backend.post_processor = processors.TemplateProcessing(*template, [("<s>", 1), ("</s>", 2)])
    return transformers.TokenizersBackend(tokenizer_object=backend, pad_token="<pad>", bos_token="<s>")


def gpt2(folder, positions=64):
    sizes = {"vocab_size": 80, "n_positions": positions, "n_embd": 16, "n_layer": 1, "n_head": 2}
    config = transformers.GPT2Config(**sizes, initializer_range=0.5, bos_token_id=1, eos_token_id=2)
    return saved(folder, _tokenizer(), transformers.GPT2LMHeadModel, config)


def bert(folder, labels=("score",)):
    sizes = {"vocab_size": 80, "hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.BertConfig(
        **sizes, num_hidden_layers=2, initializer_range=0.5, id2label=dict(enumerate(labels))
    )
    tokenizer = _tokenizer(("<s> $A </s>", "<s> $A </s> $B </s>"))
    return saved(folder, tokenizer, transformers.BertForSequenceClassification, config)


def rain_build(folder, variants=("original", "clean", "noisy"), **settings):
    """40 tables. Every fourth text is wrong, so `clean` lacks it."""
    records = [
        record(
            id=f"r{number}",
            rows=[["June", str(100 + 7 * number)], ["July", "60"]],
            summary=f"June had {100 + 7 * number if number % 4 else 9000 + number} mm of rain.",
        )
        for number in range(40)
    ]
    settings = {
        "clean.method": "rules",
        "noise.kind": "number",
        "noise.share": 0.5,
        "linearize.max_tokens": 0,
    } | settings
    tabletruth.build(records, folder, variants=list(variants), settings=settings)
    return Path(folder).resolve()
