package measure

// Blocked cross-validation. A relation fits the rows that it was fitted to better than it will fit later ones, the more so
// if the plant drifts. So limits go by each block of time's errors under weights that were fitted to the other blocks.

import "github.com/piaget/piaget/internal/regress"

// folds is the number of blocks.
const folds = 8

// residuals are a law's errors in the order of time, each with its row and its relation.
type residuals struct {
	rows      []int32
	values    []float64
	relations []*Relation
}

// fold returns the block of the i-th of n errors.
func fold(i, n int) int { return i * folds / n }

// heldOut returns a law's errors, each as it would have been had its block been left out.
func (st *study) heldOut(law *Law) *residuals {
	errors := &residuals{make([]int32, 0, st.Len()), make([]float64, 0, st.Len()), make([]*Relation, 0, st.Len())}
	places := map[*Relation][]int32{}
	for row := range st.Len() {
		if err, r := law.errorAt(st.Series, row); r != nil {
			if len(r.Terms) > 0 {
				places[r] = append(places[r], int32(len(errors.rows)))
			}
			errors.rows = append(errors.rows, int32(row))
			errors.values = append(errors.values, err)
			errors.relations = append(errors.relations, r)
		}
	}
	for r, places := range places {
		st.holdOut(r, errors, places)
	}
	return errors
}

// holdOut corrects the errors of one relation, which are at some places, by what leaving out each block does to its weights.
func (st *study) holdOut(r *Relation, errors *residuals, places []int32) {
	const sampled, rowsForTerm = 2048, 8
	n, few := len(errors.rows), sample(places, sampled)
	all := st.refit(r, errors, few)
	changes := make([]regress.Relation, folds)
	for k := range changes {
		others := filter(few, func(i int) bool { return fold(i, n) != k })
		if len(others) < max(rowsForTerm*(len(r.Terms)+1), len(few)/4) {
			continue
		}
		changes[k] = st.refit(r, errors, others)
		changes[k].Constant -= all.Constant
		for i := range all.Terms {
			changes[k].Terms[i].Weight -= all.Terms[i].Weight
		}
	}
	for _, i := range places {
		errors.values[i] -= changes[fold(int(i), n)].At(st.Series, int(errors.rows[i]))
	}
}

// refit returns the weights by which a relation's own terms best give its errors at some places.
func (st *study) refit(r *Relation, errors *residuals, places []int32) regress.Relation {
	var task regress.Task
	var rows []int32
	for _, i := range places {
		rows = append(rows, errors.rows[i])
		task.Target = append(task.Target, min(max(errors.values[i], -wild*r.Spread), wild*r.Spread))
	}
	var refitted regress.Relation
	for _, term := range r.Terms {
		task.Terms = append(task.Terms, term.Read(st.Series, rows))
		refitted.Terms = append(refitted.Terms, regress.Term{Product: term.Product})
	}
	solved := regress.Solve(task)
	refitted.Constant = solved.Constant
	for i, term := range solved.Terms {
		refitted.Terms[term].Weight = solved.Weights[i]
	}
	return refitted
}
