package measure

import (
	"maps"

	"github.com/piaget/piaget/internal/par"
)

// inParallel returns the results of so many jobs, in their order. Each job has a study of its own, which
// shares the columns and their values but may derive features and add laws.
func inParallel[T any](st *study, jobs int, job func(own *study, i int) T) []T {
	return par.Map(jobs, func(i int) T {
		own, laws, series := *st, *st.Laws, *st.Series
		laws.Forecasts, laws.Invariants = nil, nil
		laws.Stillness = nil
		series.derived = maps.Clone(series.derived)
		own.Laws, own.Series = &laws, &series
		own.space = nil
		return job(&own, i)
	})
}
