from radbench.cli import main

main()
