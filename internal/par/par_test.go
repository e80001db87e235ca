package par

import (
	"runtime"
	"sync"
	"testing"
)

func TestResultsKeepTheirOrder(t *testing.T) {
	for _, jobs := range []int{0, 1, 1000} {
		squares := Map(jobs, func(i int) int { return i * i })
		for i := range jobs {
			if squares[i] != i*i {
				t.Fatalf("result %d of %d is %d", i, jobs, squares[i])
			}
		}
	}
}

func TestJobsRunSideBySide(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	var arrived sync.WaitGroup
	arrived.Add(4)
	Map(4, func(int) bool { // one after another, they would wait for ever
		arrived.Done()
		arrived.Wait()
		return true
	})
}
