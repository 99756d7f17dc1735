// Package sample makes up worlds, and changes to them, from a seed. Company and Catalog are the demo's data.
package sample
