from gmtools.cli import main

main()
