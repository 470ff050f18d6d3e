#!/bin/sh
# Trains one network on several ranks. It needs an etio built with -tags mpi.
#
#   sbatch --ntasks=8 --cpus-per-task=8 train.sbatch my-recipe.yaml -o my.safetensors
#
# Submit it again to resume from the checkpoint.
#
#SBATCH --job-name=etio-train
#SBATCH --ntasks=2
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=2G
#SBATCH --time=24:00:00
#SBATCH --output=etio-train-%j.log

export GOMAXPROCS="${SLURM_CPUS_PER_TASK:-1}"
# By default Open MPI binds a rank to one core, which all its threads would share.
exec mpirun -n "$SLURM_NTASKS" --bind-to none "${ETIO:-etio}" train "$@"
