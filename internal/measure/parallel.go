package measure

import (
	"github.com/piaget/piaget/internal/par"
)

// inParallel returns the results of so many jobs, in their order. Each job has a study of its own, which
// shares the columns and their values but may derive features and add laws.
func inParallel[T any](st *study, jobs int, job func(own *study, i int) T) []T {
	return par.Map(jobs, func(i int) T {
		own, laws := *st, *st.Laws
		laws.Forecasts, laws.Invariants = nil, nil
		laws.Stillness = nil
		own.Laws, own.Series = &laws, st.Fork()
		own.space = nil
		return job(&own, i)
	})
}
