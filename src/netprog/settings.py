"""Kedro's settings for this project."""

from netprog.config import ConfigLoader
from netprog.hooks import RunHooks

CONFIG_LOADER_CLASS = ConfigLoader
CONFIG_LOADER_ARGS = {"base_env": "base", "default_run_env": "base", "merge_strategy": {"parameters": "soft"}}
HOOKS = (RunHooks(),)
DISABLE_HOOKS_FOR_PLUGINS = ("kedro-telemetry",)
