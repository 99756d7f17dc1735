package sample

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// The working day, in UTC.
const (
	dayStarts = 8 * time.Hour
	dayEnds   = 17 * time.Hour
	workday   = dayEnds - dayStarts
)

// agenda plays steps in the order of their times, so that ids rise with time as on
// GitHub. A step past the end never happens, which leaves recent work unfinished.
type agenda struct {
	*world.World
	random     *rand.Rand
	start, end time.Time
	steps      []step // latest first
}

type step struct {
	at  time.Time
	run func()
}

func (a *agenda) at(t time.Time, run func()) {
	t = t.Truncate(time.Second)
	if t.Before(a.end) {
		i, _ := slices.BinarySearchFunc(a.steps, t, func(s step, t time.Time) int { return t.Compare(s.at) })
		a.steps = slices.Insert(a.steps, i, step{t, run})
	}
}

// play runs the steps of agendas that share a world and an end.
func play(agendas ...*agenda) {
	for {
		a := slices.MinFunc(agendas, func(a, b *agenda) int { return a.nextTime().Compare(b.nextTime()) })
		a.Now = a.nextTime()
		if len(a.steps) == 0 {
			return
		}
		next := a.steps[len(a.steps)-1]
		a.steps = a.steps[:len(a.steps)-1]
		next.run()
	}
}

// nextTime is that of the next step, or the end.
func (a *agenda) nextTime() time.Time {
	if len(a.steps) == 0 {
		return a.end
	}
	return a.steps[len(a.steps)-1].at
}

// after plans a step on an item once about typical working time has passed. A few
// steps ignore the working day, and none happens in an archived repository.
func (a *agenda) after(it *world.Item, typical time.Duration, run func()) {
	wait := time.Second + time.Duration(a.longTail(float64(typical), 1.1))
	a.at(choose.If(a.chance(0.04), a.Now.Add(wait), addWorkingTime(a.Now, wait)), func() {
		if !it.Repository.Archived {
			run()
		}
	})
}

func addWorkingTime(t time.Time, work time.Duration) time.Time {
	for date := t.Truncate(day); ; date = date.Add(day) {
		from := max(t.Sub(date), dayStarts)
		if isWeekend(date) || from >= dayEnds {
			continue
		}
		if from+work < dayEnds {
			return date.Add(from + work)
		}
		work -= dayEnds - from
	}
}

func isWeekend(t time.Time) bool { return t.Weekday() == time.Saturday || t.Weekday() == time.Sunday }

// scatter plans count steps at busy moments.
func (a *agenda) scatter(count int, run func()) {
	for count > 0 {
		share := a.random.Float64()
		if a.chance(a.busyness(share)) {
			a.at(a.moment(share), run)
			count--
		}
	}
}

// busyness, from 0 to 1, doubles over the agenda and falls at night, at weekends and around New Year.
func (a *agenda) busyness(share float64) float64 {
	t, level := a.moment(share), (1+share)/2
	if clock := t.Sub(t.Truncate(day)); clock < dayStarts || clock >= dayEnds {
		level *= 0.04
	}
	if isWeekend(t) {
		level *= 0.06
	}
	if t.YearDay() > 355 || t.YearDay() < 3 {
		level *= 0.25
	}
	return level
}

// moment is the time at a share of the agenda, from 0 to 1.
func (a *agenda) moment(share float64) time.Time {
	return a.start.Add(time.Duration(share * float64(a.end.Sub(a.start))))
}

// elapsed is the share of the agenda that has passed.
func (a *agenda) elapsed() float64 { return float64(a.Now.Sub(a.start)) / float64(a.end.Sub(a.start)) }

func (a *agenda) chance(p float64) bool { return a.random.Float64() < p }

// longTail draws from a log-normal distribution.
func (a *agenda) longTail(median, spread float64) float64 {
	return median * math.Exp(spread*a.random.NormFloat64())
}

// favourite picks the start of a list more often than its end.
func favourite[T any](random *rand.Rand, list []T) T {
	return list[int(float64(len(list))*math.Pow(random.Float64(), 1.5))]
}
