package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/etio/etio/internal/base/setting"
	"github.com/etio/etio/internal/research/shard"
)

// runBatch does this process's part of the jobs, keeping their results in folder if there is one.
// folderFlag is how the user names that folder, which shards need.
func runBatch[Result any](cmd *cobra.Command, flag *shardFlag, folder, folderFlag string, jobs []shard.Job[Result]) ([]shard.Outcome[Result], error) {
	part, err := flag.chosen()
	if err != nil {
		return nil, err
	}
	if !part.Whole() && folder == "" {
		return nil, wrongCall(fmt.Errorf("shard %s needs a folder to share with the others; give %s, or --shard 1/1 to do all the work here", part, folderFlag))
	}
	progress := newProgress(cmd)
	defer progress.finish()
	return shard.Run(cmd.Context(), jobs, shard.Options{Shard: part, Folder: folder, Progress: progress.update})
}

// reportBatch tells of each failure and of what other shards still owe. Any failure is an error.
func reportBatch[Result any](cmd *cobra.Command, what string, outcomes []shard.Outcome[Result]) error {
	failed := 0
	for _, outcome := range outcomes {
		if outcome.Err != nil {
			failed++
			if len(outcomes) == 1 {
				return outcome.Err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "failed: %s: %s\n", outcome.Name, setting.AsFlags(outcome.Err.Error()))
		}
	}
	if pending := shard.Pending(outcomes); pending > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "%d of %d %s are left to other shards\n", pending, len(outcomes), what)
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d %s failed", failed, len(outcomes), what)
	}
	return nil
}
