package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/etio/etio/internal/research/shard"
)

// shardFlag is --shard.
type shardFlag struct{ text string }

func (s *shardFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.text, "shard", "", "do only part `i/n` of the work (default: this task's part of a Slurm job array, or all)")
}

// chosen returns the part that the flag names, or else the one that Slurm's environment does.
func (s *shardFlag) chosen() (shard.Shard, error) {
	if s.text != "" {
		part, err := shard.Parse(s.text)
		return part, wrongCall(err)
	}
	part, err := shard.FromSlurm(os.Getenv)
	return part, wrongCall(err)
}
