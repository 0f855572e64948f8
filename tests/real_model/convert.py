"""A SmolLM2 model's weights as a GGUF file. llama.cpp's own converter would need PyTorch."""

import json
from collections.abc import Iterator
from pathlib import Path

import gguf
import numpy as np

Q8 = gguf.GGMLQuantizationType.Q8_0


def tensors_in(file: Path) -> Iterator[tuple[str, np.ndarray]]:
    content = np.memmap(file, mode="r")
    start = 8 + int.from_bytes(content[:8], "little")
    for name, tensor in json.loads(bytes(content[8:start])).items():
        if name == "__metadata__":
            continue
        assert tensor["dtype"] == "BF16", tensor
        first, last = tensor["data_offsets"]
        # A bfloat16 is the upper half of a float32.
        halves = content[start + first : start + last].view(np.uint16)
        yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(tensor["shape"])


def add_vocabulary(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if each in special else kinds.NORMAL for each in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def convert(folder: Path, target: Path) -> None:
    config = json.loads((folder / "config.json").read_text())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    draft = target.with_suffix(".draft")
    writer = gguf.GGUFWriter(draft, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(float(config["rope_theta"]))
    add_vocabulary(writer, folder)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in tensors_in(folder / "model.safetensors"):
        # llama.cpp rotates neighbours, where the original rotates a head's two halves.
        if count := heads.get(name.split(".")[-2]):
            rows, columns = weights.shape
            weights = weights.reshape(count, 2, -1, columns).swapaxes(1, 2).reshape(rows, columns)
        theirs = names.get_name(name, try_suffixes=[".weight"])
        if weights.ndim == 1:
            writer.add_tensor(theirs, weights)
        else:
            writer.add_tensor(theirs, gguf.quants.quantize(weights, Q8), raw_dtype=Q8)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    draft.rename(target)
