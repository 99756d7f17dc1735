// Package progress records how far a job has come. The job writes to a Tracker, and a display reads
// snapshots of it. Every method is safe for concurrent use and does nothing on a nil receiver, so a job
// that nobody watches needs no Tracker.
package progress

import (
	"slices"
	"sync"
)

// Tracker holds the tasks, counters and warnings of one job. The zero value is ready to use.
type Tracker struct {
	mu       sync.Mutex
	tasks    []*Task
	counters []Counter
	warnings []string
	notes    []string
}

// Task is one strand of a job, such as a stream of a sync.
type Task struct {
	mu    *sync.Mutex // the Tracker's, so that a snapshot is of one moment
	state TaskState
}

// TaskState is a Task at one moment. Total is zero while unknown, and otherwise never below Done.
type TaskState struct {
	Name        string
	Done, Total int
	Note        string
	Finished    bool
}

// Counter is a named running total.
type Counter struct {
	Name  string
	Value int
}

// Snapshot is a Tracker at one moment. Each list is in order of first mention.
type Snapshot struct {
	Tasks    []TaskState
	Counters []Counter
	Warnings []string
	Notes    []string
}

// New returns an empty Tracker.
func New() *Tracker { return &Tracker{} }

// Task returns the task of that name, which it creates on first use.
func (t *Tracker) Task(name string) *Task {
	if t == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, task := range t.tasks {
		if task.state.Name == name {
			return task
		}
	}
	task := &Task{mu: &t.mu, state: TaskState{Name: name}}
	t.tasks = append(t.tasks, task)
	return task
}

// Warn records a message for the user. A repeat of an earlier message is dropped.
func (t *Tracker) Warn(message string) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.warnings, message) {
		t.warnings = append(t.warnings, message)
	}
}

// Tell records something that the user should know, and that is no fault.
func (t *Tracker) Tell(message string) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.notes = append(t.notes, message)
}

// Count adds n to the named counter. Adding zero makes the counter show, and fixes its place.
func (t *Tracker) Count(name string, n int) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := range t.counters {
		if t.counters[i].Name == name {
			t.counters[i].Value += n
			return
		}
	}
	t.counters = append(t.counters, Counter{name, n})
}

// Snapshot returns a copy of the present state.
func (t *Tracker) Snapshot() Snapshot {
	if t == nil {
		return Snapshot{}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	snapshot := Snapshot{Counters: slices.Clone(t.counters), Warnings: slices.Clone(t.warnings), Notes: slices.Clone(t.notes)}
	for _, task := range t.tasks {
		state := task.state
		if state.Total != 0 {
			state.Total = max(state.Total, state.Done)
		}
		snapshot.Tasks = append(snapshot.Tasks, state)
	}
	return snapshot
}

// Count returns the value of the named counter, or zero.
func (s Snapshot) Count(name string) int {
	for _, counter := range s.Counters {
		if counter.Name == name {
			return counter.Value
		}
	}
	return 0
}

// AddTotal announces n more units of work, which reopens a finished task. A negative n withdraws work.
func (t *Task) AddTotal(n int) {
	t.update(func(s *TaskState) {
		s.Total += n
		s.Finished = s.Finished && n <= 0
	})
}

// Advance records n more units as done.
func (t *Task) Advance(n int) { t.update(func(s *TaskState) { s.Done += n }) }

// SetNote says in a few words what the task is doing now.
func (t *Task) SetNote(text string) { t.update(func(s *TaskState) { s.Note = text }) }

// Finish marks the task as over and clears its note.
func (t *Task) Finish() { t.update(func(s *TaskState) { s.Finished, s.Note = true, "" }) }

func (t *Task) update(change func(*TaskState)) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.state)
}
