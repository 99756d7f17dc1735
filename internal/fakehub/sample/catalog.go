package sample

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// niche is a kind of project. Its lists are split by commas.
type niche struct{ languages, topics, things, qualities string }

var niches = []niche{
	{"Python,Python,TypeScript", "llm,agents,rag,inference,evaluation", "agent,prompt cache,retriever,eval harness,model router", "local-first,streaming,small,typed"},
	{"Python,Jupyter Notebook", "machine-learning,pytorch,computer-vision,diffusion,datasets", "trainer,segmenter,tokenizer,model zoo", "reproducible,minimal,distributed"},
	{"Python,Rust,Go,C++", "database,sql,analytics,parquet,etl", "query engine,loader,scheduler,column store", "embedded,vectorized,incremental"},
	{"Rust,Go", "cli,terminal,tui,git,developer-tools", "file finder,diff viewer,task runner,shell prompt", "fast,keyboard-driven,portable"},
	{"TypeScript,JavaScript", "web,react,css,visualization,accessibility", "chart kit,form builder,router,editor", "headless,tiny,accessible"},
	{"Go,Go,Rust", "kubernetes,observability,self-hosted,security,networking", "proxy,operator,log shipper,scanner", "single-binary,declarative,lightweight"},
}

var installCommands = map[string]string{
	"Python": "pip install", "Jupyter Notebook": "pip install", "TypeScript": "npm install", "JavaScript": "npm install",
	"Rust": "cargo install", "Go": "brew install", "C++": "brew install",
}

type cataloger struct {
	*world.World
	random *rand.Rand
	owners map[string]world.Owner
	taken  map[string]bool
}

// Catalog returns so many public repositories, made up from the seed, in the five years before now.
// Most are young, stars have a long tail, and a few are rising fast. None belongs to acme.
func Catalog(seed uint64, now time.Time, size int) *world.World {
	return fillCatalog(world.New(now), seed, size, func(*world.Repository) {})
}

// fillCatalog calls work for each repository just before its last push.
func fillCatalog(w *world.World, seed uint64, size int, work func(*world.Repository)) *world.World {
	c := &cataloger{w, rand.New(rand.NewPCG(seed, 0)), map[string]world.Owner{}, map[string]bool{}}
	for _, actor := range w.Actors {
		c.owners[actor.Login] = actor
	}
	now := c.Now
	for range size {
		days := 1 + 1825*math.Pow(c.random.Float64(), 2)
		c.Now = now.Add(-time.Duration(days * float64(day))).Truncate(time.Second)
		r := c.add(days)
		c.Now = now.Add(-time.Duration(days * math.Pow(c.random.Float64(), 6) * float64(day))).Truncate(time.Second)
		work(r)
		c.Commit(r, nil, "Update "+r.Name)
		for minor := range c.random.IntN(5) {
			c.Release(r, nil, fmt.Sprintf("v0.%d.0", minor+1))
		}
		r.UpdatedAt = c.Now
	}
	c.Now = now
	return c.World
}

func (c *cataloger) oneOf(list string) string {
	return choose.Random(c.random, strings.Split(list, ","))
}

func (c *cataloger) owner() world.Owner {
	suffix := c.oneOf(",,,-labs,-io")
	login := c.oneOf("amber,brisk,coral,dusky,early,fern,gilt,hazel,ivory,jade,keen,lunar,misty,north,opal,quiet") + "-" +
		c.oneOf("badger,crane,dingo,egret,finch,gecko,ibis,koala,lemur,marten,newt,osprey,puffin,stoat,tapir,wren") + suffix
	if c.owners[login] == nil && suffix == "" {
		c.owners[login] = c.AddUser(login)
	} else if c.owners[login] == nil {
		c.owners[login] = c.AddOrganization(login)
	}
	return c.owners[login]
}

func (c *cataloger) add(days float64) *world.Repository {
	kind := choose.Random(c.random, niches)
	thing := c.oneOf(kind.things)
	var owner world.Owner
	var name string
	for owner == nil || c.taken[owner.OwnerLogin()+"/"+name] {
		owner = c.owner()
		name = c.oneOf("arc,bolt,cinder,drift,ember,flint,glow,haze,kite,loom,moss,nova,pico,quill,reef,silk,tide,wisp") +
			c.oneOf("kit,lab,flow,forge,-"+strings.ReplaceAll(thing, " ", "-")+",-"+strings.ReplaceAll(thing, " ", "-"))
	}
	r := c.AddRepository(owner, name)
	c.taken[r.FullName()] = true
	quality := c.oneOf(kind.qualities)
	r.Description = strings.ToUpper(quality[:1]) + quality[1:] + " " + thing + c.oneOf(", for small teams, with no dependencies, that runs on a laptop, for production")
	r.Language, r.License = c.oneOf(kind.languages), c.oneOf("MIT,MIT,MIT,Apache-2.0,Apache-2.0,BSD-3-Clause,GPL-3.0,AGPL-3.0,")
	r.Topics = choose.Filter(strings.Split(kind.topics, ","), func(string) bool { return c.random.IntN(2) == 0 })
	bytes := 20_000 + c.random.IntN(900_000)
	r.Languages = []world.Language{
		{Name: r.Language, Bytes: bytes},
		{Name: c.oneOf("Shell,Makefile,Dockerfile,HTML"), Bytes: bytes / (8 + c.random.IntN(40))},
	}
	for _, label := range []string{"bug", "enhancement", "documentation", "good first issue", "help wanted"}[:c.random.IntN(6)] {
		c.LabelNamed(r, label)
	}
	r.Stars = min(90_000, int(math.Exp(4.8+1.5*c.random.NormFloat64())*math.Pow(days/200, 0.3)))
	share := func(part float64) int { return int(float64(r.Stars) * part * (0.3 + c.random.Float64())) }
	r.Forks, r.Watchers, r.OtherBranches, r.Contributors = share(0.12), 1+share(0.02), c.random.IntN(9), 1+min(450, share(0.015))
	r.Totals = &world.Totals{
		OpenIssues: share(0.02), ClosedIssues: share(0.07), OpenPulls: share(0.005), MergedPulls: share(0.08), Commits: 5 + share(0.6),
	}
	r.Fork, r.Archived = c.random.IntN(40) == 0, days > 365 && c.random.IntN(12) == 0
	r.StarsPerDay = float64(r.Stars) / (days + 30) * c.random.Float64()
	if c.random.IntN(25) == 0 && !r.Archived {
		r.StarsPerDay += 3 + float64(share(0.06))
	}
	if c.random.IntN(3) == 0 {
		r.Homepage = "https://" + name + ".example.com"
	}
	r.Files = map[string]string{"LICENSE": r.License}
	if c.random.IntN(30) > 0 {
		r.Files[choose.If(c.random.IntN(15) > 0, "README.md", c.oneOf("readme.md,Readme.md,README,docs/README.md,.github/README.md"))] = c.readme(r)
	}
	return r
}

func (c *cataloger) readme(r *world.Repository) string {
	sections := choose.Filter([]string{
		"![build](https://ci.example.com/" + r.FullName() + "/badge.svg)",
		"## Install\n\n```sh\n" + installCommands[r.Language] + " " + r.Name + "\n```",
		"## Demo\n\n![A short tour](docs/tour.gif)",
		"## Usage\n\nPoint it at a folder and it does the rest. Every setting has a default, and each can be changed by a flag or in a file. " +
			"Runs pick up where they stopped, so a large job can be left overnight. The examples folder has a complete project to start from.",
		"## Contributing\n\nBug reports and small pull requests are welcome. For anything larger, open an issue first so that the design can be agreed.",
	}, func(string) bool { return c.random.IntN(3) > 0 })
	return strings.Join(slices.Concat([]string{"# " + r.Name, r.Description + "."}, sections), "\n\n") + "\n"
}

// PassDay moves a Catalog on by a day, in which its repositories gain stars and forks and some are pushed to.
func PassDay(w *world.World) {
	w.Advance(day)
	random := rand.New(rand.NewPCG(uint64(w.NextSerial()-1), 0))
	for _, r := range w.Repositories {
		gained := int(r.StarsPerDay*(0.5+random.Float64()) + random.Float64())
		if gained > 0 {
			r.Stars, r.Forks, r.UpdatedAt = r.Stars+gained, r.Forks+(gained+random.IntN(10))/10, w.Now
		}
		if !r.Archived && random.IntN(8) == 0 {
			if r.Totals != nil {
				r.Totals.Commits++
			}
			w.Commit(r, nil, "Update "+r.Name)
		}
	}
}
