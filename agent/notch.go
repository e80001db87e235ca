package agent

import (
	"math"
	"slices"
	"strconv"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world"
)

// coarse is the fewest values that an effector gets.
const coarse = 3

// Notched returns the world with a few evenly spaced values for each effector that takes a number, so
// that the schemas agent can list its actions. It returns the world as it is if there would
// be too many, or if an earlier model, which may be nil, holds no steps or others than those.
func Notched(w world.World, earlier *piaget.Model) world.World {
	const fine, few = 5, 32
	if !slices.ContainsFunc(w.Spec().Effectors, world.Effector.IsNumber) {
		return w
	}
	spec := notch(w.Spec(), fine)
	if actions, err := spec.Actions(); err != nil || len(actions) > few {
		spec = notch(w.Spec(), coarse)
	}
	if _, err := spec.Actions(); err != nil || earlier != nil && !tookOnly(earlier, spec) {
		return w
	}
	return adapted{World: w, spec: spec}
}

// listable reports whether a world has few enough actions to list, once it is notched.
func listable(spec world.Spec) bool {
	_, err := notch(spec, coarse).Actions()
	return err == nil
}

func notch(spec world.Spec, values int) world.Spec {
	const digits = 9 // of the range, which are too few to show rounding errors
	spec.Effectors = slices.Clone(spec.Effectors)
	for i, e := range spec.Effectors {
		if !e.IsNumber() {
			continue
		}
		notched, decimals := world.Effector{Name: e.Name}, max(digits-int(math.Log10(e.High-e.Low)), 0)
		for k := range values {
			share := float64(k) / float64(values-1)
			x := world.Number(strconv.FormatFloat(e.Low+float64(share*(e.High-e.Low)), 'f', decimals, 64)) + 0
			notched.Values = append(notched.Values, strconv.FormatFloat(min(max(x, e.Low), e.High), 'f', -1, 64))
		}
		notched.Values = slices.Compact(notched.Values)
		spec.Effectors[i] = notched
	}
	return spec
}

// tookOnly reports whether a model has steps, and all their actions are a world's.
func tookOnly(model *piaget.Model, spec world.Spec) bool {
	if !model.HasSteps() { // the schemas agent takes no others
		return model.Policy() != nil
	}
	for step := range model.Remembered() {
		if _, err := spec.Indices(step.Inputs); err != nil && (len(step.Inputs) == 0 || !isReset(step)) {
			return false
		}
	}
	return model.Steps() > 0
}
