package sample

import (
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// rerunWindow is how long GitHub lets a run be run again. No change touches an older run or deployment.
const rerunWindow = 30 * day

// onHead applies change to the head of the repository's default branch, if it has one.
func onHead(change func(*scene, *world.Commit)) func(*scene) string {
	return func(s *scene) string {
		if s.repository.Head == nil {
			return ""
		}
		change(s, s.repository.Head)
		return s.repository.FullName()
	}
}

func (s *scene) environment() string {
	return choose.Random(s.random, []string{"production", "production", "staging"})
}

func deploymentChanges() []changeKind {
	return []changeKind{
		{"deploy", false, onHead(func(s *scene, head *world.Commit) { s.Deploy(head, s.by, s.environment()) })},
		{"deploy an old commit", false, onHead(func(s *scene, head *world.Commit) {
			s.Deploy(choose.Random(s.random, world.GitLog(head)), s.by, s.environment())
		})},
		{"deploy a side branch", false, onHead(func(s *scene, head *world.Commit) {
			s.Deploy(world.Chain(head, s.commits()), s.by, s.environment())
		})},
		{"start deployment", false, onHead(func(s *scene, head *world.Commit) { s.StartDeployment(head, s.by, s.environment()) })},
		{"report on deployment", false, func(s *scene) string {
			d := choose.Random(s.random, choose.Filter(s.repository.Deployments, func(d *world.Deployment) bool {
				return (d.State() == world.Pending || d.State() == world.InProgress) && s.Now.Sub(d.CreatedAt) < rerunWindow
			}))
			if d == nil {
				return ""
			}
			s.SetDeploymentStatus(d, choose.Random(s.random, []string{world.InProgress, world.Success, world.Success, world.Failure, world.Errored}))
			return s.repository.FullName() + " " + d.ID
		}},
	}
}

// onRun applies change to one of the repository's recent runs that has the given conclusion.
func onRun(conclusion string, change func(*scene, *world.Run)) func(*scene) string {
	return func(s *scene) string {
		run := choose.Random(s.random, choose.Filter(s.repository.Runs, func(run *world.Run) bool {
			return run.Conclusion == conclusion && s.Now.Sub(run.CreatedAt) < rerunWindow
		}))
		if run == nil {
			return ""
		}
		change(s, run)
		return fmt.Sprintf("%s %s %d", s.repository.FullName(), run.Name, run.Number)
	}
}

func (s *scene) conclusion() string {
	return choose.Random(s.random, []string{world.Success, world.Success, world.Failure, world.Failure, world.Cancelled})
}

func (s *scene) runJobs(run *world.Run, names ...string) {
	var results []world.JobResult
	for _, name := range names {
		results = append(results, world.JobResult{Name: name, Conclusion: s.conclusion(), Takes: time.Duration(1+s.random.IntN(300)) * time.Second})
	}
	s.RunJobs(run, results...)
}

func runChanges() []changeKind {
	return []changeKind{
		{"run workflow", false, onHead(func(s *scene, head *world.Commit) { s.runJobs(s.StartRun(head, s.by, "CI"), "lint", unitTests) })},
		{"start run", false, onHead(func(s *scene, head *world.Commit) { s.StartJob(s.StartRun(head, s.by, "Build"), "build") })},
		{"finish run", false, onRun("", func(s *scene, run *world.Run) { s.FinishRun(run, s.conclusion()) })},
		{"re-run failed jobs", false, onRun(world.Failure, func(s *scene, run *world.Run) { s.runJobs(run, s.RerunFailedJobs(run, s.by)...) })},
		{"re-run a success", true, onRun(world.Success, func(s *scene, run *world.Run) {
			s.Rerun(run, s.by)
			s.runJobs(run, run.Jobs[0].Name)
		})},
	}
}
