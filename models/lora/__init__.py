"""LoRA adapters: trained with peft in a process of their own, and applied by llama.cpp. None touches the disk."""
