"""Tunes the LoRA adapter on lessons that recipe.ts wrote. Run it again with the same --out to resume."""

import argparse
import json
import time
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

FUSED = {
    "qkv": ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
    "o": ["self_attn.o_proj"],
    "up": ["mlp.gate_proj", "mlp.up_proj"],
    "down": ["mlp.down_proj"],
}
GATE_LOSS_WEIGHT = 0.25
# Attention costs the square of a run's length, so exercises attend in short runs.
RUN_LENGTH = 4
# A fixed divisor gives every token the same weight, however many its lesson has.
TYPICAL_SQL_TOKENS = 400
WARM_UP_STEPS = 15
DECAY_SHARE = 0.7
SAVE_EVERY = 10

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--model", type=Path, required=True, help="folder of the base model")
parser.add_argument("--adapter", type=Path, required=True, help="the adapter to start from")
parser.add_argument("--lessons", type=Path, required=True)
parser.add_argument("--out", type=Path, required=True, help="folder for the new adapter and its checkpoint")
parser.add_argument("--minutes", type=float, required=True, help="the learning rate reaches zero after this long")
parser.add_argument("--layer", type=int, required=True, help="the layer that the probe reads")
parser.add_argument("--rate", type=float, default=6e-4)
args = parser.parse_args()

device = "cuda" if torch.cuda.is_available() else "cpu"
has_fast_bfloat16 = device == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16", False)
dtype = torch.bfloat16 if has_fast_bfloat16 else torch.float32
torch.set_default_device(device)
torch.set_flush_denormal(True)

config = json.loads((args.model / "config.json").read_text())
width, heads, kv_heads = config["hidden_size"], config["num_attention_heads"], config["num_key_value_heads"]
head_width, layers = width // heads, config["num_hidden_layers"]
tokenizer = Tokenizer.from_file(str(args.model / "tokenizer.json"))
base = {name: weight.to(dtype) for name, weight in load_file(args.model / "model.safetensors", device).items()}
fused = {
    f"{i}.{name}": torch.cat([base.pop(f"model.layers.{i}.{part}.weight") for part in parts])
    for i in range(layers)
    for name, parts in FUSED.items()
}
embedding = base["model.embed_tokens.weight"]
adapter = {name: weight.float().requires_grad_() for name, weight in load_file(args.adapter, device).items()}


def norm(x, name):
    return F.rms_norm(x, [width], base[f"model.{name}.weight"].float(), config["rms_norm_eps"]).to(dtype)


def linear(x, name):
    low_rank = F.linear(x, adapter[f"{name}.a"].to(dtype))
    return F.linear(x, fused[name]).addmm_(low_rank, adapter[f"{name}.b"].to(dtype).T)


def rotate(x, angle):
    a, b = x.chunk(2, -1)
    cos, sin = angle.cos().to(dtype), angle.sin().to(dtype)
    return torch.cat([a * cos - b * sin, b * cos + a * sin], -1)


def attend(x, i, angle, masks):
    """The schema sees itself. Each run of exercises sees the schema and, under its mask, its own tokens."""
    qkv = linear(x, f"{i}.qkv").view(1, len(x), -1, head_width).transpose(1, 2)
    qk, v = qkv.split([heads + kv_heads, kv_heads], 1)
    q, k = rotate(qk, angle[: len(x)]).split([heads, kv_heads], 1)
    lengths = [len(mask) for mask in masks]
    q, k, v = (t.split(lengths, 2) for t in (q, k, v))
    outputs = [F.scaled_dot_product_attention(q[0], k[0], v[0], is_causal=True, enable_gqa=True)]
    for run in range(1, len(masks)):
        keys, values = (torch.cat([t[0], t[run]], 2) for t in (k, v))
        outputs.append(F.scaled_dot_product_attention(q[run], keys, values, masks[run], enable_gqa=True))
    return linear(torch.cat(outputs, 2)[0].transpose(0, 1).reshape(len(x), width), f"{i}.o")


def mask_of(owners, schema_length):
    owner = torch.tensor(owners)
    return F.pad((owner == owner[:, None]).tril(), (schema_length, 0), value=True)


def losses(lesson):
    """The SQL's loss, and that of a linear answerability head at the probe's layer."""
    ids = [config["bos_token_id"], *tokenizer.encode(lesson["schema"]).ids]
    schema_length = len(ids)
    positions, masks = list(range(schema_length)), [mask_of([0] * schema_length, 0)]
    question_ends, labels, sql_rows, sql_ids = [], [], [], []
    answered = [exercise for exercise in lesson["exercises"] if "sql" in exercise]
    refused = [exercise for exercise in lesson["exercises"] if "sql" not in exercise]
    answered_runs = [answered[at : at + RUN_LENGTH] for at in range(0, len(answered), RUN_LENGTH)]
    # Refusals go last, so that the layers above the probe can leave them out.
    for run in filter(None, [*answered_runs, refused]):
        owners = []
        for owner, exercise in enumerate(run):
            question, sql = (tokenizer.encode(exercise.get(part, "")).ids for part in ("question", "sql"))
            question_ends.append(len(ids) + len(question) - 1)
            labels.append(0.98 if sql else 0.02)
            sql_rows += range(question_ends[-1], question_ends[-1] + len(sql))
            sql_ids += sql
            tokens = question + sql[:-1]
            ids += tokens
            positions += range(schema_length, schema_length + len(tokens))
            owners += [owner] * len(tokens)
        masks.append(mask_of(owners, schema_length))

    frequencies = config["rope_theta"] ** (-torch.arange(0, head_width, 2) / head_width)
    angle = torch.tensor(positions)[:, None] * frequencies
    x = embedding[torch.tensor(ids)].float()
    for i in range(layers):
        x = x + attend(norm(x, f"layers.{i}.input_layernorm"), i, angle, masks)
        gate, up = linear(norm(x, f"layers.{i}.post_attention_layernorm"), f"{i}.up").chunk(2, -1)
        x = x + linear(F.silu(gate) * up, f"{i}.down")
        if i + 1 == args.layer:
            scores = F.layer_norm(x[question_ends], [width]) @ adapter["head"][1:] / 4 + adapter["head"][0]
            masks = masks[: 1 + len(answered_runs)]
            x = x[: sum(map(len, masks))]
    logits = F.linear(norm(x[sql_rows], "norm"), embedding).float()
    sql_loss = F.cross_entropy(logits, torch.tensor(sql_ids, dtype=torch.long), reduction="sum") / TYPICAL_SQL_TOKENS
    return sql_loss, F.binary_cross_entropy_with_logits(scores, torch.tensor(labels))


def save(progress):
    state = {"adapter": adapter, "optimizer": optimizer.state_dict(), **progress}
    torch.save(state, args.out / "partial")
    (args.out / "partial").replace(checkpoint)
    save_file({name: weight.detach().half() for name, weight in adapter.items()}, args.out / "partial")
    (args.out / "partial").replace(args.out / "adapter.safetensors")


checkpoint = args.out / "checkpoint.pt"
resumed = torch.load(checkpoint, device) if checkpoint.exists() else {"adapter": adapter, "step": 0, "minutes": 0}
adapter, step, minutes = resumed["adapter"], resumed["step"], resumed["minutes"]
optimizer = torch.optim.AdamW(adapter.values(), args.rate, (0.9, 0.98), weight_decay=0.01, fused=True)
if "optimizer" in resumed:
    optimizer.load_state_dict(resumed["optimizer"])

lessons = [json.loads(line) for line in args.lessons.read_text().splitlines()]
started, recent = time.monotonic() - minutes * 60, []
while minutes < args.minutes:
    sql_loss, gate_loss = losses(lessons[step % len(lessons)])
    (sql_loss + GATE_LOSS_WEIGHT * gate_loss).backward()
    torch.nn.utils.clip_grad_norm_(adapter.values(), 1.0)
    step += 1
    optimizer.param_groups[0]["lr"] = args.rate * min(
        step / WARM_UP_STEPS, 1, (1 - minutes / args.minutes) / DECAY_SHARE
    )
    optimizer.step()
    optimizer.zero_grad()
    minutes = (time.monotonic() - started) / 60
    recent.append([sql_loss.item(), gate_loss.item()])
    if step % SAVE_EVERY == 0 or minutes >= args.minutes:
        sql_mean, gate_mean = torch.tensor(recent).mean(0).tolist()
        print(f"step {step}, {minutes:.1f} min: SQL loss {sql_mean:.3f}, gate loss {gate_mean:.3f}", flush=True)
        save({"step": step, "minutes": minutes})
        recent = []
