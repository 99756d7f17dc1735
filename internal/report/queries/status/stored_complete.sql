SELECT name, rows FROM ($counts) ORDER BY place
