int warm_up;
