"""Turn SmolLM3's own files into a 4-bit GGUF file: `convert.py FOLDER OUTPUT`.

This is a script. It runs with the packages in requirements.txt, not with the tool's.
"""

# mypy: disable-error-code="import-not-found"

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy the number format of the download)
import numpy
from safetensors import safe_open

ARCHITECTURE, FORMAT = gguf.MODEL_ARCH.SMOLLM3, gguf.GGMLQuantizationType
ROWS = 256  # Rounded at one time. A whole table in 32 bits would take a gigabyte.


def add_shape(out: Any, config: dict[str, Any]) -> None:
    """The sizes of the network's parts."""
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    out.add_quantization_version(gguf.GGML_QUANT_VERSION)


def add_vocabulary(out: Any, folder: Path, config: dict[str, Any]) -> None:
    """How text becomes tokens, and how a conversation is laid out."""
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    kind = gguf.TokenType
    tokens = {n: (text, kind.NORMAL) for text, n in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        marker = kind.CONTROL if added["special"] else kind.USER_DEFINED
        tokens[added["id"]] = (added["content"], marker)
    texts, kinds = zip(*(tokens[n] for n in range(config["vocab_size"])), strict=True)
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("llama-bpe")
    out.add_token_list(texts)
    out.add_token_types(kinds)
    out.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)
    out.add_chat_template((folder / "template.jinja").read_text(encoding="utf-8"))


def add_weights(out: Any, file: Path, config: dict[str, Any]) -> None:
    """Each table of numbers in one file, under the name that llama.cpp gives it."""
    names = gguf.TensorNameMap(ARCHITECTURE, config["num_hidden_layers"])
    half = config["hidden_size"] // config["num_attention_heads"] // 2
    with safe_open(file, framework="numpy") as weights:
        for name in weights.offset_keys():
            values = weights.get_tensor(name)
            new_name = f"{names[name.removesuffix('.weight')]}.weight"
            if values.ndim == 1:
                out.add_tensor(new_name, values.astype("float32"))
                continue
            if name.endswith(("q_proj.weight", "k_proj.weight")):
                # The download lists a head's rows as aaabbb. llama.cpp wants ababab.
                heads = values.reshape(-1, 2, half, values.shape[1])
                values = heads.swapaxes(1, 2).reshape(values.shape)
            # The table of tokens also chooses each word, so it keeps more bits.
            bits = FORMAT.Q8_0 if "embed_tokens" in name else FORMAT.Q4_0
            rounded = [
                gguf.quantize(values[row : row + ROWS].astype("float32"), bits)
                for row in range(0, len(values), ROWS)
            ]
            out.add_tensor(new_name, numpy.concatenate(rounded), raw_dtype=bits)


def convert(folder: Path, output: Path) -> None:
    """Write the GGUF file."""
    config = json.loads((folder / "config.json").read_bytes())
    out = gguf.GGUFWriter(output, gguf.MODEL_ARCH_NAMES[ARCHITECTURE])
    add_shape(out, config)
    add_vocabulary(out, folder, config)
    for file in sorted(folder.glob("*.safetensors")):
        add_weights(out, file, config)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
