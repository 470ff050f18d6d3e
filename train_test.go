package etio

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTrainFindsThePriorBesideItsRecipeAndRefusesBadCalls(t *testing.T) {
	folder := t.TempDir()
	at := func(name string) string { return filepath.Join(folder, name) }
	const recipe = "format: 1\nprior: pairs.yaml\nsteps: 100\nbatch: 2\nnetwork: {width: 8, heads: 1, encoder_layers: 1, decoder_layers: 1}\narchitecture: "
	for name, text := range map[string]string{
		"pairs.yaml":    "{format: 1, base: pair-linear, rows: 20}",
		"recipe.yaml":   recipe + "csiva",
		"misspelt.yaml": recipe + "csvia",
	} {
		if err := os.WriteFile(at(name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	calls := 0
	status, err := Train(t.Context(), at("recipe.yaml"), TrainOptions{Output: at("first"), Steps: 3, Progress: func(TrainStatus) { calls++ }})
	if err != nil || status.Step != 3 || calls != 3 {
		t.Fatalf("%+v after %d calls, %v", status, calls, err)
	}

	for _, test := range []struct {
		recipe  string
		options TrainOptions
		want    string
	}{
		{"pairnet", TrainOptions{}, "needs an output"},
		{"pairnte", TrainOptions{Output: at("w")}, `did you mean "pairnet"`},
		{at("absent.yaml"), TrainOptions{Output: at("w")}, "cannot read the recipe"},
		{at("misspelt.yaml"), TrainOptions{Output: at("w")}, `did you mean "csiva"`},
		{at("recipe.yaml"), TrainOptions{Output: at("recipe.yaml")}, "would overwrite"},
		{at("recipe.yaml"), TrainOptions{Output: at("first"), Init: at("first")}, "would overwrite"},
		{at("recipe.yaml"), TrainOptions{Output: at("first"), Steps: 3, Seed: 9}, "differs in seed"},
		{at("recipe.yaml"), TrainOptions{Output: at("w"), Init: "pairnet"}, `their architecture is "pairnet"`},
		{at("recipe.yaml"), TrainOptions{Output: at("w"), Prior: t.TempDir()}, "holds no case"},
		{at("recipe.yaml"), TrainOptions{Output: at("absent/w")}, "cannot write"},
		{at("recipe.yaml"), TrainOptions{Output: folder}, "not a plain file"},
	} {
		if _, err := Train(t.Context(), test.recipe, test.options); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s with %+v: got %v, want %q", test.recipe, test.options, err, test.want)
		}
	}
}
