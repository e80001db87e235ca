// Package par runs independent jobs on all cores, with results that do not depend on how many there are.
package par

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns the results of so many jobs, in their order. Jobs must not write to anything that they share.
func Map[T any](jobs int, job func(i int) T) []T {
	results := make([]T, jobs)
	var taken atomic.Int64
	work := func() {
		for i := int(taken.Add(1)) - 1; i < jobs; i = int(taken.Add(1)) - 1 {
			results[i] = job(i)
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), jobs) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	return results
}
