"""Download SmolLM2 or SmolLM3 and write it as GGUF. Arguments: its name on Hugging Face, the file to write.

llama.cpp's own converter is in no package and needs PyTorch. This uses its `gguf` library, and knows only those two.
A chat template that comes as a file is put beside the result.
"""

import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  # teaches numpy bfloat16
import numpy as np
from huggingface_hub import snapshot_download
from safetensors import safe_open

# By the model's architecture: llama.cpp's name for the way in which its tokenizer first splits text.
PRE_TOKENIZERS = {"llama": "smollm", "smollm3": "smaug-bpe"}


def describe_model(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def describe_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    numbers = tokenizer["model"]["vocab"]
    types = dict.fromkeys(numbers, gguf.TokenType.NORMAL)
    for added in tokenizer["added_tokens"]:
        numbers[added["content"]] = added["id"]
        types[added["content"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    tokens = sorted(numbers, key=numbers.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(PRE_TOKENIZERS[writer.arch])
    writer.add_token_list(tokens)
    writer.add_token_types([types[token] for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def interleaved(weights: np.ndarray, head_size: int) -> np.ndarray:
    """Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    order = np.arange(len(weights)).reshape(-1, 2, head_size // 2).transpose(0, 2, 1)
    return weights[order.ravel()]


def tensors_in(folder: Path) -> Iterator[tuple[str, np.ndarray]]:
    for file in sorted(folder.glob("*.safetensors")):
        with safe_open(file, "numpy") as tensors:
            yield from ((key, tensors.get_tensor(key)) for key in tensors.offset_keys())


def convert(name: str, target: str) -> None:
    wanted = ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja", "model*.safetensors"]
    folder = Path(snapshot_download(name, allow_patterns=wanted))
    for template in folder.glob("*.jinja"):
        shutil.copyfile(template, Path(target).with_suffix(".jinja"))
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, config["model_type"])
    describe_model(writer, config)
    describe_tokenizer(writer, folder)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for key, stored in tensors_in(folder):
        is_rotated = key.endswith(("q_proj.weight", "k_proj.weight"))
        weights = interleaved(stored, config["hidden_size"] // config["num_attention_heads"]) if is_rotated else stored
        renamed = names.get_name(key, try_suffixes=[".weight"])
        if weights.ndim == 1:
            writer.add_tensor(renamed, weights.astype(np.float32))
        else:
            writer.add_tensor(renamed, weights.view(np.uint16), raw_dtype=gguf.GGMLQuantizationType.BF16)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(*sys.argv[1:])
