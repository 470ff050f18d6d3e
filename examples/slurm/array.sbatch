#!/bin/sh
# Runs one etio command as a job array. Each task finds its own shard, and the last to end merges.
#
#   sbatch --array=1-32 array.sbatch study -o study --scale paper
#
# Submit it again to go on after a time limit or a failure; finished work is skipped.
#
#SBATCH --job-name=etio
#SBATCH --array=1-8
#SBATCH --cpus-per-task=1
#SBATCH --mem=2G
#SBATCH --time=24:00:00
#SBATCH --output=etio-%A-%a.log

export GOMAXPROCS="${SLURM_CPUS_PER_TASK:-1}"
# With exec, the SIGTERM at the time limit reaches etio, which saves its checkpoint.
exec "${ETIO:-etio}" "$@"
