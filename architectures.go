package etio

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/etio/etio/internal/base/suggest"
	"github.com/etio/etio/internal/causal/law"
	"github.com/etio/etio/internal/discover/csiva"
	"github.com/etio/etio/internal/discover/names"
	"github.com/etio/etio/internal/discover/pairnet"
	"github.com/etio/etio/internal/learn/condfip"
	"github.com/etio/etio/internal/learn/train"
)

// architectures gives the networks that a recipe can name.
func architectures() map[string]train.Trainer {
	return map[string]train.Trainer{
		pairnet.Architecture: train.TrainerOf(pairnet.NewTask),
		law.Architecture:     train.TrainerOf(law.NewTask),
		csiva.Architecture:   train.TrainerOf(csiva.NewTask),
		names.Architecture:   names.Train,
		condfip.Architecture: train.TrainerOf(condfip.NewTask),
	}
}

func trainArchitecture(ctx context.Context, recipe *train.Recipe, options train.Options) (train.Status, error) {
	known := architectures()
	trainer, ok := known[recipe.Architecture]
	if !ok {
		return train.Status{}, fmt.Errorf("%s: %w", recipe.Origin, suggest.Unknown("architecture", recipe.Architecture, slices.Sorted(maps.Keys(known))))
	}
	return trainer(ctx, recipe, options)
}
