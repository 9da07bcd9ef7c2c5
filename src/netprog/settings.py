"""Kedro's settings for this project."""

import warnings

from netprog.project.config import ConfigLoader, Context
from netprog.project.hooks import RunHooks

# Kedro's own calls into OmegaConf and pydantic, and `--pipeline`, which netprog supports beside `--pipelines`.
warnings.filterwarnings("ignore", r"register_new_resolver\(\) is deprecated", module="kedro")
warnings.filterwarnings("ignore", "Accessing the 'model_fields' attribute", module="kedro")
warnings.filterwarnings("ignore", "Option '--pipeline' is deprecated")

CONFIG_LOADER_CLASS = ConfigLoader
CONFIG_LOADER_ARGS = {"base_env": "base", "default_run_env": "base", "merge_strategy": {"parameters": "soft"}}
CONTEXT_CLASS = Context
HOOKS = (RunHooks(),)
DISABLE_HOOKS_FOR_PLUGINS = ("kedro-telemetry",)
