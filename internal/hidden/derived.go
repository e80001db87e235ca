package hidden

import "slices"

// Carrying a theory over to other derived inputs.

// ReadsDerived returns the places of the derived inputs that some tree reads.
func (t *Theory) ReadsDerived() (places []int) {
	for _, tree := range t.Trees() {
		for _, f := range tree.Features() {
			if f >= t.Logged() && f < t.Inputs {
				places = union(places, []int{f - t.Logged()})
			}
		}
	}
	return places
}

// WithDerived returns the theory for other derived inputs, given the place that each had before, or -1 for a
// new one. Where a tree reads one that is gone, its broadest branch stands in until it is grown again.
func (t *Theory) WithDerived(places []int) *Theory {
	if len(places) == 0 && t.Derived == 0 {
		return t
	}
	frame := Frame{t.Logged() + len(places), len(t.Outputs), len(places)}
	gone := func(f int) bool { return f >= t.Logged() && f < t.Inputs && !slices.Contains(places, f-t.Logged()) }
	renumber := func(f int) int {
		switch {
		case f < t.Logged():
			return f
		case f < t.Inputs:
			return t.Logged() + slices.Index(places, f-t.Logged())
		}
		return f - t.Inputs + frame.Inputs
	}
	moved := *t
	moved.Frame = frame
	moved.Outputs = slices.Clone(t.Outputs)
	moved.Elements = slices.Clone(t.Elements)
	for j, o := range t.Outputs {
		moved.Outputs[j].Tree = o.Tree.Without(gone).Renumbered(renumber)
	}
	for k := range moved.Elements {
		e := &moved.Elements[k]
		e.Update = e.Update.Without(gone).Renumbered(renumber)
		e.Drivers = slices.DeleteFunc(slices.Clone(e.Drivers), gone)
		for i, f := range e.Drivers {
			e.Drivers[i] = renumber(f)
		}
	}
	return &moved
}
