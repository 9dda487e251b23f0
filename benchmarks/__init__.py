from updater.process import prepare_for_heavy_work

prepare_for_heavy_work()
