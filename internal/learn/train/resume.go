package train

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"
)

const asItBegan = "to go on as it began, give the checkpoint as the recipe, and no initial weights"

// recipeOfCheckpoint lets a run go on without the files and the built-ins that it began with.
func recipeOfCheckpoint(content []byte, origin string) (*Recipe, error) {
	saved, _, err := parseCheckpoint(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", origin, err)
	}
	return saved.parseRecipe(origin)
}

// parseRecipe gives the keys that are newer than the state their defaults.
func (s *state) parseRecipe(origin string) (*Recipe, error) {
	// Not strictyaml.Parse, whose limit on size a prior may exceed once it is spelled out.
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(s.Recipe), &document); err != nil || len(document.Content) == 0 {
		return nil, fmt.Errorf("%s is damaged", origin)
	}
	recipe, err := DecodeRecipe(document.Content[0], origin)
	if err != nil {
		return nil, err
	}
	recipe.checkpoint = s
	return recipe, nil
}

// resume takes up the checkpoint at path, if there is one.
func (r *run[E]) resume(path string) error {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	saved, vectors, err := parseCheckpoint(content)
	if err != nil {
		return err
	}
	if err := r.continues(saved); err != nil {
		return err
	}
	saved.Recipe, saved.Inputs = r.Recipe, r.Inputs
	r.state, r.resumedAt = saved, saved.Step
	return fillVectors(r.vectors(), vectors)
}

// continues says why a run at its beginning cannot take up from saved.
func (r *run[E]) continues(saved *state) error {
	before, errBefore := saved.parseRecipe("its recipe")
	now, errNow := r.parseRecipe(r.recipe.Origin)
	if err := errors.Join(errBefore, errNow); err != nil {
		return err
	}
	if r.Inputs[casesKey] != "" { // a folder is known by its content, not by its path
		now.Prior = before.Prior
	}
	settingsBefore, errBefore := before.decisiveSettings(&r.recipe.networkDefaults)
	settingsNow, errNow := now.decisiveSettings(&r.recipe.networkDefaults)
	if err := errors.Join(errBefore, errNow); err != nil {
		return err
	}
	if key := firstDifference(settingsBefore, settingsNow); key != "" {
		return fmt.Errorf("it belongs to a recipe that differs in %s; %s", key, asItBegan)
	}
	if saved.Inputs[initKey] != r.Inputs[initKey] {
		return fmt.Errorf("it belongs to a run that differs in its initial weights; %s", asItBegan)
	}
	// A task may have gained metadata since, so only what was saved counts.
	for _, input := range append(slices.Sorted(maps.Keys(saved.Inputs)), casesKey, labelledKey) {
		if saved.Inputs[input] != r.Inputs[input] {
			return fmt.Errorf("it belongs to a run that differs in its %s", input)
		}
	}
	if saved.Step > now.Steps {
		return fmt.Errorf("it is at step %d, past the %d asked for", saved.Step, now.Steps)
	}
	if !now.Schedule.agree(saved.Step, before.Steps, now.Steps) {
		return fmt.Errorf("its first %d of %d steps had other learning rates than a run of %d would have (to build on its weights, name them as the initial ones of a new output)",
			saved.Step, before.Steps, now.Steps)
	}
	return nil
}

// settings is a YAML mapping whose keys belong to an architecture or to a prior.
type settings = map[string]any

// decisiveSettings returns all that must stay the same during a run.
func (r *Recipe) decisiveSettings(networkDefaults *yaml.Node) (settings, error) {
	decisive := *r
	decisive.Steps, decisive.Description, decisive.TimeBudget, decisive.CheckpointEvery, decisive.LogEvery = 0, "", 0, 0, 0
	text, err := decisive.YAML()
	var all, network settings
	if err := errors.Join(err, yaml.Unmarshal(text, &all), networkDefaults.Decode(&network), r.Network.Decode(&network)); err != nil {
		return nil, err
	}
	all["network"] = network
	if prior, ok := all["prior"].(settings); ok {
		delete(prior, "description")
	}
	return all, nil
}

// firstDifference returns the dotted path of the first key whose values differ, or "".
func firstDifference(a, b settings) string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	for _, key := range keys {
		if reflect.DeepEqual(a[key], b[key]) {
			continue
		}
		innerA, isBlockA := a[key].(settings)
		innerB, isBlockB := b[key].(settings)
		if isBlockA && isBlockB && key != "prior" {
			return key + "." + firstDifference(innerA, innerB)
		}
		return key
	}
	return ""
}
