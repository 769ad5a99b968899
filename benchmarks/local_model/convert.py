"""Download a SmolLM2 model and write it as GGUF. Arguments: its name on Hugging Face, the file to write.

llama.cpp's own converter is in no package and needs PyTorch. This uses its `gguf` library, and knows one architecture.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  # teaches numpy bfloat16
import numpy as np
from huggingface_hub import snapshot_download
from safetensors import safe_open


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
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def interleaved(weights: np.ndarray, head_size: int) -> np.ndarray:
    """Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    order = np.arange(len(weights)).reshape(-1, 2, head_size // 2).transpose(0, 2, 1)
    return weights[order.ravel()]


def convert(name: str, target: str) -> None:
    wanted = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
    folder = Path(snapshot_download(name, allow_patterns=wanted))
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    describe_model(writer, config)
    describe_tokenizer(writer, folder)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(folder / "model.safetensors", "numpy") as tensors:
        for key in tensors.offset_keys():
            weights = tensors.get_tensor(key)
            if key.endswith(("q_proj.weight", "k_proj.weight")):
                weights = interleaved(weights, config["hidden_size"] // config["num_attention_heads"])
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
