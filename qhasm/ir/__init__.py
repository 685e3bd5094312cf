"""What the stages hand each other: the program, its contracts and its flow of control."""
