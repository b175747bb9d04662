"""Train the accurate verdict: low-rank corrections to MiniLM, and a linear head. A GPU makes it far quicker."""

import random

import torch
from safetensors.torch import save_file
from transformers import AutoModel

from embeddings.device import quick_dtype, resolve
from embeddings.texts.attention_judge import WEIGHTS, logits, pair_tokens
from embeddings.texts.minilm import MINILM, batches, padded
from scripts import verdict_data

SIDES = "embeddings.token_type_embeddings.weight"


def correct(layer: torch.nn.Linear, rank: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Make the layer act as if `up @ down` were added to its frozen weight."""
    up = torch.zeros(layer.out_features, rank, device=layer.weight.device)
    down = torch.randn(rank, layer.in_features, device=layer.weight.device) / layer.in_features**0.5
    layer.register_forward_hook(lambda _, inputs, output: output + inputs[0] @ down.T @ up.T)
    return up, down


def shuffled_batches(sequences: list[list[int]], size: int) -> list[list[int]]:
    """Batches of like length, in random order."""
    order = sorted(range(len(sequences)), key=lambda i: len(sequences[i]) + random.uniform(0, 6))
    found = [order[start : start + size] for start in range(0, len(order), size)]
    return random.sample(found, len(found))


def train(epochs: int = 7, rate: float = 1.5e-3, rank: int = 32, batch_size: int = 48) -> dict[str, torch.Tensor]:
    """One cycle of the learning rate. Each epoch has a fresh draw of pairs."""
    torch.manual_seed(0)
    random.seed(0)
    device, folder = resolve("auto"), MINILM.download()
    # Left in evaluation mode: dropout takes a third of the time on a CPU, and each epoch has new pairs anyway.
    network = AutoModel.from_pretrained(folder, dtype=quick_dtype(device)).to(device).requires_grad_(False)
    trained = {"head": torch.zeros(3 * network.config.hidden_size, 3, device=device)}
    for name, layer in network.encoder.named_modules(prefix="encoder"):
        if isinstance(layer, torch.nn.Linear):
            trained[f"{name}.weight.up"], trained[f"{name}.weight.down"] = correct(layer, rank)
    # Which of the two texts a token belongs to is new to the model.
    sides = trained[SIDES] = network.embeddings.token_type_embeddings.weight.float()
    network.embeddings.token_type_embeddings.forward = lambda side: sides[side].to(network.dtype)
    optimiser = torch.optim.AdamW([tensor.requires_grad_() for tensor in trained.values()], rate, fused=True)

    for epoch in range(epochs):
        pairs = verdict_data.training_pairs(epoch)
        sequences = pair_tokens(folder, [pair[:2] for pair in pairs])
        labels = torch.tensor([pair[2] for pair in pairs], device=device)
        steps = shuffled_batches(sequences, batch_size)
        for step, rows in enumerate(steps):
            done = (epoch + (step + 0.5) / len(steps)) / epochs
            optimiser.param_groups[0]["lr"] = rate * min(done / 0.05, (1 - done) / 0.95)
            found = predict(network, trained["head"], padded([sequences[row] for row in rows], device))
            loss = torch.nn.functional.cross_entropy(found, labels[rows], label_smoothing=0.05)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
            optimiser.step()
        found, truth = validate(network, trained["head"], folder, device)
        chosen = found.argmax(dim=1)
        print(f"epoch {epoch + 1}: {(chosen == truth).float().mean():.3f} right on unseen subjects,", end=" ")
        print(f"{(chosen[truth == 1] == 0).float().mean():.3f} of opposites called same", flush=True)

    trained["head"] = trained["head"] * verdict_data.honest_scale(found.numpy(), truth.numpy())
    return {name: tensor.detach().half().cpu() for name, tensor in trained.items()}


def predict(network, head, tokens) -> torch.Tensor:
    with torch.autocast(tokens.device.type, network.dtype, enabled=network.dtype != torch.float32):
        return logits(network, head, tokens).float()


@torch.no_grad()
def validate(network, head, folder, device) -> tuple[torch.Tensor, torch.Tensor]:
    pairs = verdict_data.validation_pairs()
    found = torch.empty(len(pairs), 3)
    for chosen, tokens in batches(pair_tokens(folder, [pair[:2] for pair in pairs]), device):
        found[chosen] = predict(network, head, tokens).cpu()
    return found, torch.tensor([pair[2] for pair in pairs])


def build() -> None:
    save_file(train(), WEIGHTS)
