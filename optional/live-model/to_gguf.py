"""Turns a downloaded SmolLM2 folder into the one file that llama.cpp serves."""

import argparse
import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy the number format of the download)
from safetensors import safe_open

NEEDED = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


def describe(out: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    out.add_context_length(config["max_position_embeddings"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_file_type(gguf.LlamaFileType.MOSTLY_F16)


def add_vocabulary(out: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    markers = {token["content"] for token in tokenizer["added_tokens"]}
    numbers = tokenizer["model"]["vocab"]
    tokens = sorted(numbers, key=numbers.get)
    kind = gguf.TokenType
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([kind.CONTROL if t in markers else kind.NORMAL for t in tokens])
    out.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(out, quiet=True)


def add_weights(out: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half = config["hidden_size"] // config["num_attention_heads"] // 2
    with safe_open(folder / "model.safetensors", framework="numpy") as weights:
        for name in weights.offset_keys():
            values = weights.get_tensor(name)
            if name.endswith(("q_proj.weight", "k_proj.weight")):
                # The download lists a head's rows as aaabbb. llama.cpp wants ababab.
                heads = values.reshape(-1, 2, half, values.shape[1])
                values = heads.swapaxes(1, 2).reshape(values.shape)
            values = values.astype("float16" if values.ndim == 2 else "float32")
            out.add_tensor(f"{names[name.removesuffix('.weight')]}.weight", values)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="what `hf download` made")
    parser.add_argument("output", type=Path, help="the new file, such as smol.gguf")
    args = parser.parse_args()
    if missing := [name for name in NEEDED if not (args.folder / name).is_file()]:
        parser.error(f"{args.folder} lacks {', '.join(missing)}. Download it again.")
    if args.output.exists():
        parser.error(f"{args.output} exists. Remove it, or choose another name.")
    config = json.loads((args.folder / "config.json").read_bytes())
    out = gguf.GGUFWriter(args.output, arch="llama")
    describe(out, config)
    add_vocabulary(out, args.folder)
    add_weights(out, args.folder, config)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    main()
